profiles:
  none: {description: grants nothing}
