export * from './activeGateway';
export * from './cidrs';
export * from './judgeExport';
export * from './mergeExports';
export * from './records';
