"""The questions that the ledger answers, by subject. `Ledger` gathers them."""
