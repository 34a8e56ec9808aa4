"""Git, the notes and the disk. Each answers one question: which of these did you hold at this time?"""
