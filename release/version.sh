#!/bin/sh
# Prints the version of this checkout, whose release has the tag vVERSION.
sed -n '/^version = /{s/.*"\(.*\)".*/\1/p;q;}' "$(dirname "$0")/../Cargo.toml"
