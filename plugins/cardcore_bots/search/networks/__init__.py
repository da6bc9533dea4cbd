"""The learned networks, their inputs and their weights. Nothing here samples or looks ahead."""
