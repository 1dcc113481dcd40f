"""Training jobs: `emphasis train`, queued and run in processes that outlive the app."""
