"""The public calls on fields, curves and isogenies, and the C modules behind them."""
