"""Vectors and answers to guesses, questions, neighbours and groups. Arrays in, arrays out."""
