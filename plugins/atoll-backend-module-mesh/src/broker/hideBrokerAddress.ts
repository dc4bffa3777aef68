/** For messages that people read who may not see the global cluster. Its own status has the cause. */
export const hideBrokerAddress = (message: string) =>
  message.replace(/Cannot reach https?:\/\/.*/s, 'The broker does not answer');

export const withoutBrokerAddress = <T extends { message: string }>(problem: T | undefined) =>
  problem && { ...problem, message: hideBrokerAddress(problem.message) };
