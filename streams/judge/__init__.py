"""The judge: prompts a model with each record, and publishes what it says. Start reading at `agent.py`."""
