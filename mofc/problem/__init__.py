"""What is asked and what is answered: instances, preferences, plans and their validator."""
