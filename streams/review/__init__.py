"""The review agent: finds each review's verdict, and accepts or refuses the review."""
