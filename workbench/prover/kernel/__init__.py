"""The kernel: the code on which a proof rests. `theorems` is its entrance.

It reads no file and writes no prose, and it knows a setting only through that setting's theory. Where a check
needs a choice, such as where to split a case, it asks an untrusted `Guide` and checks the answer.

    theorems                   the three ways to make a theorem
    rules/                     one file for each rule of inference
    steps, citations           a step, and the facts that its citations give
    obligations                showing an inequality from facts, by signs or by z3
    cases, branches, scope     expressions evaluated for all points at once, case by case
    special, functions, field  the values of one case, and the operations on them
    signs, polynomials         the signs of polynomials
    recurrences, states        sums and sequences unfolded, and one round of them in free variables
    array_citations            a cited claim about arrays, at some values
    terms                      a sum as a list of signed terms
    wholeness                  whole numbers
    sums, differentiation      linearity, and derivatives
    fragment, canonical        what the kernel understands, and when two expressions mean the same
"""
