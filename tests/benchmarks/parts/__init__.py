"""The parts of the benchmark. Each takes the options, a scratch folder and a browser, and says its figures."""
