operator:
  # Rejects a bad NIMService when it is applied. cert-manager issues the webhook's certificate.
  admissionController:
    enabled: true
