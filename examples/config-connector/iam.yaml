apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: gke-agent
  namespace: infra
spec:
  member: placeholder # apply-time-mutation: "serviceAccount:service-${resourcemanager.cnrm.cloud.google.com/Project/shop:$.status.number}@container-engine-robot.iam.gserviceaccount.com"
  role: roles/container.serviceAgent
  resourceRef:
    kind: Project
    name: shop
