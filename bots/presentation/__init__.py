"""What people read and see: cards, text that is worded late, the catalogues and the drawing tools."""
