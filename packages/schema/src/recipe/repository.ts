// Argo CD writes an OCI repository with no scheme, and Helm and Flux write it with one.

export const withScheme = (repository: string) => (repository.includes('://') ? repository : `oci://${repository}`);

/** A chart repository in the form in which two spellings of it are equal. */
export const plainRepository = (repository: string) => repository.replace(/^oci:\/\/|\/+$/g, '');
