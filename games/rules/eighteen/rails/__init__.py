"""What 18xx titles have in common: hexes and tiles, routes, and the stock market's grid."""
