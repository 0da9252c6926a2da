import { LABEL, LABEL_KEY, LABEL_TEXT, SUBDOMAIN } from '@aicr/kube';
import Type, { type TProperties, type TSchemaOptions } from 'typebox';
import { DURATION_PATTERN } from '../text/duration.ts';
import type { Values } from '../yaml/values.ts';

/** One of aicr's own contracts, where an unknown field is an error. */
export const Closed = <P extends TProperties>(properties: P, options: TSchemaOptions = {}) =>
  Type.Object(properties, { ...options, additionalProperties: false });

/** A field that is refused by name, because ignoring it would give a wrong answer. */
export const Refused = (reason: string) => Type.Optional(Type.Unsafe<never>({ not: {}, description: reason }));

export const Text = (description?: string) => Type.String({ minLength: 1, ...(description && { description }) });

export const FreeForm = (description: string) => Type.Unsafe<Values>({ type: 'object', description });

export const DnsLabel = Type.String({
  pattern: `^${LABEL}$`,
  maxLength: 63,
  title: 'a name of lower-case letters, digits and hyphens',
});

export const ObjectName = Type.String({
  pattern: `^${SUBDOMAIN}$`,
  maxLength: 253,
  title: 'a name of lower-case letters, digits, hyphens and dots',
});

export const CrdName = Type.String({
  pattern: `^${LABEL}(\\.${LABEL}){2,}$`,
  maxLength: 253,
  title: 'a CRD name of the form <plural>.<group>, such as certificates.cert-manager.io',
});

export const LabelKey = Type.String({
  pattern: `^${LABEL_KEY}$`,
  maxLength: 317,
  title: 'a key such as example.com/name, whose name has at most 63 letters, digits, "-", "_" and "."',
});

export const LabelValue = Type.String({
  pattern: `^(${LABEL_TEXT})?$`,
  title: 'at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end',
});

const LABEL_PAIR = ` *${LABEL_KEY} *==? *(${LABEL_TEXT} *)?`;

export const LabelsOrText = Type.Unsafe<Record<string, string> | string>({
  type: ['object', 'string'],
  propertyNames: LabelKey,
  additionalProperties: LabelValue,
  pattern: `^${LABEL_PAIR}(,${LABEL_PAIR})*$`,
  title: 'a map of labels, or "key=value,key=value"',
});

export const Duration = Type.String({ pattern: DURATION_PATTERN, title: 'a duration such as 90s, 5m or 1h30m' });

/** A path below a catalog's root. */
export const CatalogPath = Type.String({
  pattern: '^(?!/|[A-Za-z]:|(.*/)?\\.\\.(/|$))[^\\\\\\u0000-\\u001f]+$',
  title: 'a relative path with forward slashes that stays inside the catalog',
});

export const ApiVersion = Type.Enum([
  'aicr.run/v1',
  'aicr.run/v1beta2',
  'aicr.run/v1beta1',
  'aicr.run/v1alpha3',
  'aicr.run/v1alpha2',
  'aicr.nvidia.com/v1alpha1',
]);

export const ApiGroup = Type.String({
  pattern: '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$',
  title: 'an API group such as example.com, with no version, or "" for the core group',
});

export const Kind = Type.String({ pattern: '^[A-Z][A-Za-z0-9]*$', title: 'a kind such as Widget' });

/** A field must have one of some values. */
export const fieldTest = {
  field: Type.Optional(
    Type.String({ pattern: '^[^.\\s[\\]]+(\\.[^.\\s[\\]]+)*$', title: 'a dotted path such as status.phase' }),
  ),
  in: Type.Optional(
    Type.Array(Type.Unsafe<string | number | boolean>({ type: ['string', 'number', 'boolean'] }), { minItems: 1 }),
  ),
};

const KEY = '([^\\\\.[\\]]|\\\\.)+';
export const ValuePath = Type.String({ pattern: `^${KEY}(\\.${KEY}){0,63}$`, title: 'a path such as driver.enabled' });
