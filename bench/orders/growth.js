export const measureGrowth = 0;
