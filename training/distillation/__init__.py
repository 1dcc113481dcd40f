"""Distillation and self-training: teachers label texts, and a student learns from them."""
