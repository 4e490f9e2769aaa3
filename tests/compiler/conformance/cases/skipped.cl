/*!
[config]
clc_version_min: 90
!*/

kernel void nothing(void) {}
