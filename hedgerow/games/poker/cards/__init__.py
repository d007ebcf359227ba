"""Cards, hands, ranges, boards, and which hand wins."""
