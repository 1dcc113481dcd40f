"""The folder that a training job writes: its record, its events and its trials."""
