"""All that training knows of earlier formats. Runs and reports are upgraded as they are read."""
