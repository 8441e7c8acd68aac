"""The join: pairs each record with its responses, verifies them, and routes the verdicts."""
