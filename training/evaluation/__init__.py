"""The metric, the selection's scores, and the report that holds them."""
