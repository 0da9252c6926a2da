fullnameOverride: kueue
