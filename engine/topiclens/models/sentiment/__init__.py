"""What a sentence says of each of its topics. For English."""
