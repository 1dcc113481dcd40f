"""The training loop, its losses, and the fitting of a member, the ranker or the fusion."""
