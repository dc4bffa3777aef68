import { ComponentType } from 'react';
import { useParams } from 'react-router-dom';
import { DetailProps } from './ResourceDetail';

/** The page of the resource that the route's `:project` and `:name` stand for. */
export function ByParams({ as: Detail }: { as: ComponentType<DetailProps> }) {
  const { name = '', project } = useParams();
  return <Detail key={`${project}/${name}`} name={name} project={project} />;
}
