"""Rules, such as "corner 1951" or "no flips", which restrict or rank a jigsaw's layouts.

view        the questions that a rule can ask of a model or of a finished layout
form        what a rule is, and what solvers may assume of it
builtin     the built-in rules
compounds   not, or, prefer, maximize and minimize
syntax      parses typed rules, with the help of `patterns` and `typos`
own         a user's rules, written as Python functions
"""
