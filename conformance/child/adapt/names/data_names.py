"""The names of the arguments that take data."""

TARGETS = r"(train(ing)?|val(id)?|true)?(y|t|ys|endog|labels?|targets?|classes|classlabels|outputs?|response)(train(ing)?|val(id)?|data|true|s|vec|mat|arr)?"
# Beside another argument for the targets, these count or name the classes.
CLASSES = "classes|classlabels"
CLASS_LIST = "(all|unique)?(labels|classes)|(class|label)(labels|names|list)"
TEST_ROWS = "xtest|test(x|data|features)"
TEST_TARGETS = "(y|labels?|targets?)test|test(y|labels?|targets?)"
QUERIES = rf"(?!({TEST_TARGETS})$)\w*(test|new|query|queries|unseen|pred|predict|unknown)\w*|inx"
ROWS = r"(train(ing)?|val(id)?|input)?(x|xs|tx|exog|data|dataset|set|df|features?|inputs?|samples?|points?|pts|rows?|obs|observations|matrix|examples?|instances?)(train(ing)?|val(id)?|data|s|in|mat|matrix|arr|set)?"
# What predict may want back from the fit.
FITTED = r"\w*(tree|root|node)\w*|w|weights?|thetas?|betas?|coefs?|params|parameters|centroids|cent(er|re)s"
DEVIATION = r"sigma|s|sd|std\w*|standarddev\w*|scale"
# The inputs of functions, which are taken in the contract's order unless names say otherwise.
INPUTS = {
    "y_true": r"y|t|labels?|targets?|\w*(true|truth|actual|gold|expected|real|observed|target|test)\w*",
    "y_pred": r"\w*(pred|hat|guess|estimate)\w*|outputs?",
    "p": r"p|q|h|a|\w*(pred|hat|prob|score)\w*|outputs?",
    "label": r"(pos(itive)?|target)(label|class)?|label|cls|class(label|id)?|c",
    "parent_labels": r"y|labels|parent\w*",
    "children": r"child\w*|splits?|groups|subsets|partitions?|branches",
    "x": "x|xs|values?|points?|data",
    "X": "x|xs|points?|data|samples?",
    "mean": "m|mu|means?|loc",
    "variance": f"v|var|variance|sigma(2|sq|squared)|{DEVIATION}",
    "covariance": r"sigma|s|c|cov\w*",
    "likelihoods": r"lik\w*",
    "priors": r"prior\w*|pi",
}
# What a measure of impurity may take.
SHARES = r"p|q|pk|ps|dist|\w*(prob|proportion|share|fraction|distribution)\w*"
COUNTS = r"\w*(count|freq|hist)\w*"
LABELS = r"y\w*|\w*(label|target)\w*|classes"
# The cells of a two-class confusion matrix, by whether the truth and the prediction are positive.
CELLS = {
    "n?(tp|truepos(itives?)?)": ("==", "=="),
    "n?(fp|falsepos(itives?)?)": ("!=", "=="),
    "n?(fn|falseneg(atives?)?)": ("==", "!="),
    "n?(tn|trueneg(atives?)?)": ("!=", "!="),
}
# The two children of a split.
SIDES = (r"\w*(left|true)\w*|l", r"\w*(right|false)\w*|r")
FRAME = r"(train(ing)?|input)?(df|dataframe)(train(ing)?|x)?"
# What a measure of impurity may take in place of labels and children. The first match counts.
OF_TABLES = {
    "threshold": r"(split)?thr(esh(old)?)?|split(value|val|point)|value|cut\w*",
    "mask": r"(split)?mask",
    "left": "l(eft)?(idxs?|ids|indices|indexes)",
    "right": "r(ight)?(idxs?|ids|indices|indexes)",
    "target": f"({TARGETS}|class)(attr(ibute)?|col(umn)?)?(name|idx|index)?",
    "feature": "(split|x)?(feat(ure)?|attr(ibute)?|col(umn)?)(name|idx|index|id|values|col(umn)?)?",
    "data": f"{ROWS}|{FRAME}|table",
}
# Attributes that a DataFrame has and an array lacks.
OF_FRAMES = {"iloc", "loc", "columns", "values", "to_numpy", "iterrows"}
# Documentation which says that the caller supplies the constant column.
ADDS_CONSTANT = (
    r"add_constant|(should|must|assum\w+|expect\w*|already)[^.]{0,60}"
    r"(column of (ones|1'?s)|(bias|intercept|constant) (column|term|feature))"
)
# Code that treats the first weight as the intercept.
FIRST_IS_SPECIAL = r"\[1:(, ?:)?\]|\[0(, ?0|\]\[0)?\] *= *0"
