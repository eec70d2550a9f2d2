//! From a prompt to a ranking, a verdict and an explanation.
