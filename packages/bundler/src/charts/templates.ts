import { CONTENT_DIGEST_ANNOTATION } from '@aicr/schema';

/** Manifests are templates, so only Helm can see their objects. This fits those objects to a release of their own. */
export const OBJECTS_HELPER = String.raw`{{- define "aicr.objects" }}
{{- range $text := regexSplit "(?m)^---(\\s|$)" .text -1 }}
  {{- $object := fromYaml $text }}
  {{- /* Helm reads no hook annotations inside a List. */}}
  {{- if eq (get $object "kind") "List" }}
    {{- range $object.items }}{{ include "aicr.objects" (merge (dict "text" (toYaml .)) $) }}{{ end }}
    {{- continue }}
  {{- end }}
  {{- $original := toJson $object }}
  {{- $metadata := $object.metadata | default dict }}
  {{- $annotations := $metadata.annotations | default dict }}
  {{- $runs := has $object.kind (list "Job" "Pod") }}
  {{- $hook := get $annotations "helm.sh/hook" }}

  {{- /* A post-install hook only made the object wait for its CRD. Left on, each upgrade would delete the object. */}}
  {{- $delayed := and (not $runs) (regexMatch "^( *post-(install|upgrade) *,?)+$" $hook) }}
  {{- /* It must still wait if that CRD is among this chart's own templates. */}}
  {{- if and (or $.migration $delayed) (not (has $object.kind ($.lateKinds | default list))) }}
    {{- $annotations = omit $annotations "helm.sh/hook" "helm.sh/hook-delete-policy" }}
  {{- end }}

  {{- /* As a hook, a Job is awaited, fails the release, and may change although its spec is immutable. */}}
  {{- if and $.migration $runs }}
    {{- $_ := set $annotations "helm.sh/hook" "post-install,post-upgrade" }}
    {{- $_ := set $annotations "helm.sh/hook-delete-policy" "before-hook-creation" }}
    {{- $annotations = merge $annotations (dict "helm.sh/hook-weight" (toString $.position)) }}
  {{- end }}

  {{- /* Deleting either would delete everything in it. */}}
  {{- if has $object.kind (list "CustomResourceDefinition" "Namespace") }}
    {{- $_ := set $annotations "helm.sh/resource-policy" "keep" }}
  {{- end }}
  {{- if or $annotations $metadata.annotations }}
    {{- $_ := set $metadata "annotations" $annotations }}
  {{- end }}

  {{- /* Flux adds "+<commit>" to the chart's version, which no label may hold. */}}
  {{- with get ($metadata.labels | default dict) "helm.sh/chart" }}
    {{- $_ := set $metadata.labels "helm.sh/chart" (replace "+" "_" . | trunc 63 | trimAll "-_.") }}
  {{- end }}
---
{{ if eq $original (toJson $object) }}{{ $text }}{{ else }}{{ toYaml $object }}{{ end }}
{{- end }}
{{- end }}
`;

/** What OBJECTS_HELPER could change. A manifest with none of it is an ordinary template. */
export const NEEDS_HELPER = /helm\.sh\/(hook|chart)|\bkind"?: *["']?(CustomResourceDefinition|Namespace)\b/;

export const MIGRATION_MARKER = `{{- /*
Argo CD and helm-diff leave hooks out when they compare. This object is what differs, so that they run a migration
that has changed, and helmfile apply runs one that has failed.
*/ -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-aicr
  namespace: {{ .Release.Namespace | quote }}
data:
  digest: {{ index .Chart.Annotations "${CONTENT_DIGEST_ANNOTATION}" | quote }}
  run: {{ printf "%s %d" (ternary "install" "upgrade" .Release.IsInstall) .Release.Revision | quote }}
`;

/** The value in which an Application or a HelmRelease names the digest of the chart that it was written for. */
export const DIGEST_VALUE = 'aicrDigest';

export const DIGEST_GUARD = `{{- /*
A commit changes this chart at once, but its Application or HelmRelease only when the releases before it are ready.
Refusing to render in between keeps the order, and keeps the version on the Application true.
*/ -}}
{{- $digest := index .Chart.Annotations "${CONTENT_DIGEST_ANNOTATION}" }}
{{- if ne (.Values.${DIGEST_VALUE} | default $digest) $digest }}
{{- fail "this chart and the object that deploys it come from different bundles; this clears once both are synced" }}
{{- end }}
`;
