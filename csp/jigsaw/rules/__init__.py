"""Rules, such as "corner 1951" or "no flips", which restrict or rank a jigsaw's layouts.

    builtin     the built-in rules; a new one goes here
    form        what a rule is, and what solvers may assume of it
    view        the questions that a rule can ask of a model or of a finished layout
    compounds   not, or, prefer, maximize and minimize
    syntax      parses typed rules, with the help of `typos`
    own/        a user's rules, written as Python functions

A *form* is a rule without its arguments, such as "corner TILE". A *local* rule can be checked one
cell at a time. A *setting*, such as `wrap`, has no condition but changes the problem. A *default*
rule is one that the file's format implies.
"""
