"""Pure functions from results to markup and figures. Users' text is escaped here."""
