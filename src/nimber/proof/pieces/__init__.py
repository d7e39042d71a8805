"""Laws for every length that follow from the law of one heap."""
