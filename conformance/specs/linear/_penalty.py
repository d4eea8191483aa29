"""What the penalised linear models share."""

# Names under which people take the weight of a penalty.
PENALTY_NAMES = (
    "alpha",
    "lam",
    "lambda_",
    "lmbda",
    "lamda",
    "lambd",
    "lambda_param",
    "lambda_reg",
    "reg",
    "reg_factor",
    "reg_lambda",
    "reg_strength",
    "regularization",
    "l2",
    "l2_lambda",
    "l2_penalty",
    "l",
)
