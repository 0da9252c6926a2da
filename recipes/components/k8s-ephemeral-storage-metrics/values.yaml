# One pod asks every kubelet, so nothing extra runs on GPU nodes.
deploy_type: Deployment
