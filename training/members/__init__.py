"""Training one member: a backbone, frozen or tuned, under a head."""
