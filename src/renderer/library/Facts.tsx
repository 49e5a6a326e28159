import { Fragment, type ReactElement } from 'react'
import styles from './library.module.css'

/** Terms and their values. Those with no value are left out. */
export function Facts({ facts }: { facts: Record<string, string | undefined | false> }): ReactElement {
  return (
    <dl className={styles.facts}>
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([term, value]) => (
          <Fragment key={term}>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  )
}
