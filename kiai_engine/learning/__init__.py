"""Learning from examples: entropy, codes, decision trees and hypotheses."""
