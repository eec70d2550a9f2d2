#!/bin/sh
# Checks that a post has the fields it needs, and that the site still builds.
set -eu

post="${1:?usage: check-post.sh POST}"
for field in title date; do
    if ! grep -q "^$field *[=:]" "$post"; then
        echo "$post: no $field" >&2
        exit 1
    fi
done
hugo --renderToMemory --quiet
