/*!
[config]
clc_version_max: 11
!*/

kernel void nothing(void) {}
