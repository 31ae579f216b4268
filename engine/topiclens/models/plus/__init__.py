"""ME+HMM+: a CRF over sentences chooses each sentence's topic, then a chain over its clauses labels the words."""
