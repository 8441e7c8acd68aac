"""What the screen knows of English: word lists, and how sentences and field names divide into words."""
