apiVersion: resourcemanager.cnrm.cloud.google.com/v1beta1
kind: Project
metadata:
  name: shop
  namespace: infra
spec:
  name: Shop
  folderRef:
    external: "1000"
