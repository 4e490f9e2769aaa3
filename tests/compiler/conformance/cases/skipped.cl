/*!
[config]
clc_version_min: 20
!*/

kernel void nothing(void) {}
