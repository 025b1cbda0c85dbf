"""From answers to guesses, questions and slips."""
