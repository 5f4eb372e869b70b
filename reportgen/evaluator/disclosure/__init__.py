"""Does it give real people away?"""
