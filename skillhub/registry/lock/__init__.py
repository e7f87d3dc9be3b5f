"""Record the skills of a tree, and find what has drifted since."""
